; What the 386 added, the few later instructions that the default processor has, and the x87.

%include "rounds.inc"

; Brings the upper halves into the checksum.
%macro mix_wide 0
        call    mix
        call    swap_halves
        call    mix
%endmacro

; each OPERANDS, OPERATION...
%macro each 2-*
%define %%operands %1
%rep %0 - 1
%rotate 1
        %1      %%operands
%endrep
%endmacro

; Stores the top of the x87's stack as a single, and adds that to ESI.
%macro take_float 0
        fstp    dword [copy]
        add     esi, [copy]
%endmacro

        org     100h
        begin_rounds

        imul    eax, esi, 9E3779B1h
        movzx   ebx, di
        movsx   ecx, al
        imul    edx, eax
        lea     edi, [eax + ebx * 4 + 12345678h]
        mov     [cell], edi
        each    {edx, eax}, add, adc, sub, sbb, or, xor, cmp, test
        each    {dword [cell], 0F0F1234h}, add, xor, and
        each    {edi, 5}, rol, ror, rcl, rcr, shl, shr, sar
        each    ebx, inc, neg, dec, not, bswap
        shld    eax, edx, 7
        shrd    edx, ebx, cl
        mix_wide

        each    {eax, ebx}, bt, bts, btr, btc
        btc     word [cell], 11
        bsf     ecx, eax
        bsr     bx, dx
        xadd    [cell], edx
        cmpxchg [cell], ebx
        cmp     eax, edx
        each    cl, seto, setb, sete, seta, sets, setp, setl, setg
        each    {esi, edi}, cmovb, cmovge, cmovs
        jg      near .greater
        inc     esi
.greater:
        mix_wide

        mul     ebx
        imul    esi
        mov     ecx, 1000003
        xor     edx, edx
        div     ecx
        cwde
        cdq
        idiv    ecx
        mix_wide

        pushad
        pushfd
        push    dword [cell]
        pop     dword [copy]
        popfd
        popad
        push    ds
        pop     fs
        mov     [copy + 2], ds
        lgs     bx, [copy]
        mov     ebx, 2
        mov     ax, [fs:cell + ebx * 2]
        add     ax, [gs:cell]
        mov     si, cell
        mov     di, copy
        mov     ecx, 2
        rep movsd
        lodsd
        stosd
        scasd
        cmpsd
        jecxz   .empty
        not     eax
.empty: mix_wide

        fninit
        fild    word [count]
        fadd    dword [fraction]
        fld     st0
        fsqrt
        fmul    st0, st1
        fidiv   word [seven]
        fsubr   qword [third]
        fchs
        fabs
        take_float
        fld     st0
        fsincos
        fpatan
        take_float
        fld     st0
        fsin
        fld     st1
        fcos
        fdivp
        take_float
        fld1
        fld     st1
        fyl2x
        fld     st0
        frndint
        fxch
        fsub    st0, st1
        f2xm1
        fscale
        fprem
        fcomi   st1
        fcmovb  st0, st1
        fcom    dword [fraction]
        fnstsw  ax
        take_float
        fistp   dword [cell]
        fldz
        fcompp
        fnstcw  [copy]
        fldcw   [copy]
        end_rounds

        xor     eax, eax
        cpuid
        keep    ax, bx
        rdtsc
        mov     ebx, eax
        nop
        rdtsc
        sub     ax, bx
        keep    ax
        finish  0

swap_halves:
        ror     eax, 16
        ror     ebx, 16
        ror     ecx, 16
        ror     edx, 16
        ror     esi, 16
        ror     edi, 16
        ret

seven:    dw    7
fraction: dd    0.375
third:    dq    0.333333333333333333
