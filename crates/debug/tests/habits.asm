; Things that programs do, good and bad, for full_speed.rs to string together at random.
;
; It is given MODE, TIMER (a divisor, or 0 to leave the timer alone), ROUNDS, and HABITS, a list of this file's macros.
; BP holds a pseudo-random number throughout.
        org 100h

%macro stir 0
        imul bp, bp, 25173
        add bp, 13849
%endmacro

%macro pixels 0
        mov cx, 60
%%next: stir
        mov di, bp
        and di, 3FFh
        mov [es:di], cl
        loop %%next
%endmacro

%macro scattered_pixels 0
        mov cx, 40
%%next: stir
        inc byte [es:bp]
        loop %%next
%endmacro

%macro fill 0
        stir
        mov ax, bp
        xor di, di
        mov cx, 9000
        rep stosw
%endmacro

%macro fill_buffer 0
        push es
        push ds
        pop es
        mov ax, bp
        mov di, buffer
        mov cx, 700
        rep stosb
        pop es
%endmacro

%macro copy_buffer 0
        mov si, buffer
        xor di, di
        mov cx, 400
        rep movsw
%endmacro

%macro copy_by_hand 0
        mov si, buffer
        xor di, di
        mov cx, 50
%%next: xor ah, ah
        mov al, [si]
        stosb
        inc si
        loop %%next
%endmacro

%macro copy_backwards 0
        mov si, 40
        mov di, 900
        mov cx, 100
        std
        es rep movsb
        cld
%endmacro

%macro copy_latches 0
        mov dx, 3CEh
        mov ax, 0008h
        out dx, ax
        mov al, [es:7]
        mov [es:9], al
        mov ax, 0FF08h
        out dx, ax
%endmacro

%macro bios_pixels 0
        mov cx, 20
%%next: mov ax, bp
        mov ah, 0Ch
        xor bx, bx
        xor dx, dx
        int 10h
        loop %%next
%endmacro

%macro palette 0
        mov dx, 3C8h
        xor ax, ax
        out dx, al
        inc dx
        mov cx, 30
%%next: stir
        mov ax, bp
        and al, 47h
        out dx, al
        loop %%next
%endmacro

%macro scroll 0
        mov dx, 3D4h
        mov ax, bp
        and ax, 0100h
        mov al, 0Dh
        out dx, ax
%endmacro

%macro retrace 0
        mov dx, 3DAh
%%show: in al, dx
        test al, 8
        jnz %%show
%%wait: in al, dx
        test al, 8
        jz %%wait
%endmacro

%macro slow_retrace 0
        mov dx, 3DAh
%%wait: times 20 nop
        in al, dx
        and al, 8
        jz %%wait
%endmacro

; Draws nothing for long enough to be trusted not to tear, in the first round only.
%macro behave 0
        cmp word [rounds], ROUNDS
        jne %%done
        mov cx, 75
%%next: retrace
        loop %%next
%%done:
%endmacro

%macro halt 0
        hlt
%endmacro

%macro print 0
        mov dl, '*'
        mov ah, 2
        int 21h
        mov ah, 1
        int 16h
%endmacro

%macro count 0
        mov cx, 300
%%next: stir
        cmp bp, 2000
        adc word [counter], 0
        loop %%next
%endmacro

%macro calls 0
        mov cx, 30
%%next: push cx
        call outer
        add sp, 2
        loop %%next
%endmacro

%macro tricks 0
        mov cx, 12
%%next: push %%back
        ret
%%back: call %%over
        db 'text'
%%over: pop si
        push cs
        call far_routine
        loop %%next
%endmacro

%macro unbalanced 0
        mov cx, 12
%%next: mov bx, sp
        mov ax, %%back
        call %%leak
%%leak: push ax
        nop
        ret
%%back: mov sp, bx
        loop %%next
%endmacro

%macro divide 0
        mov cx, 20
%%next: stir
        mov ax, bp
        mov bl, 200
        div bl
        loop %%next
%endmacro

%macro uninitialised 0
        mov cx, 20
%%next: stir
        mov si, bp
        and si, 7FFh
        add ax, [buffer + si]
        loop %%next
%endmacro

%macro patch 0
        mov cx, 20
%%next: add ax, strict word 0
        inc byte [%%next + 1]
        loop %%next
%endmacro

%macro float 0
        fld1
        fiadd word [counter]
        fistp word [counter]
%endmacro

%macro stray 0
        push ds
        mov word [buffer + 1000h], 0C390h
        mov bx, buffer + 0FF0h
        push 8000h
        pop ds
        call bx
        pop ds
%endmacro

%macro each 1-*
    %rep %0
        %1
        %rotate 1
    %endrep
%endmacro

        jmp main

; These lie at fixed places, for breakpoints and watchpoints to name.
        times 10h - ($ - $$) nop
counter: dw 0                   ; 110h
rounds: dw ROUNDS               ; 112h
ticks:  dw 0                    ; 114h

        times 20h - ($ - $$) nop
outer:  enter 2, 0              ; 120h
        call inner              ; 124h
        leave                   ; 127h
        ret

        times 30h - ($ - $$) nop
inner:  pusha                   ; 130h
        popa                    ; 131h
        ret

far_routine:
        retf

        times 40h - ($ - $$) nop
tick:   inc word [cs:ticks]     ; 140h
        iret

skip_divide:
        push bp
        mov bp, sp
        add word [bp + 2], 2
        pop bp
        iret

main:   mov ax, MODE
        int 10h
        push 0A000h + (MODE == 3) * 1800h
        pop es
        mov ax, 251Ch
        mov dx, tick
        int 21h
        mov ax, 2500h
        mov dx, skip_divide
        int 21h
%if TIMER
        mov al, 34h
        out 43h, al
        mov ax, TIMER
        out 40h, al
        mov al, ah
        out 40h, al
%endif
        jmp again

        times 100h - ($ - $$) nop
again:  each HABITS             ; 200h
        dec word [rounds]
        jnz again
%if ROUNDS % 2
        mov ax, 3
        int 10h
%endif
        mov ax, 4C00h
        int 21h

buffer  equ 4000h
